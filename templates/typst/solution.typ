<% extends "typst/document.typ" %>
<% import "typst/blocks.typ" as show %>
<% block font_size %>10pt<% endblock %>

<% block body %>
<% for exercise in sheet.exercises %>
<% set solution = sheet.solutions[loop.index0] %>
<% block exercise scoped %>
<% if exercise.heading %>
#heading[<< exercise.heading >> #h(1fr) #text(size: 10pt, weight: "regular")[<< exercise.points >>]]
<% endif %>

<< show.blocks(exercise.blocks, image) >>
<< show.blocks(solution.sums, image) >>
<% for part in exercise.parts %>
<% set worked = solution.parts[loop.index0] %>
<% block part scoped %>
#block(sticky: true, breakable: false, above: 1.5em, width: 100%, fill: luma(238), outset: 3pt)[#strong[(<< part.letter >>)] << part.prompt >> <% if part.points %>#aside("[" + << part.points|string >> + "]")<% endif %>]
<% if part.figure %>
<< show.figure(part.figure, image) >>
<% endif %>

<# In a paragraph without the variant's numbers, the idea is laid out once for all variants. #>
<< worked.idea >>

<< worked.earlier >>

<% if worked.lines %><< show.equations(worked.lines) >><% endif %>

#block(sticky: true, breakable: false, width: 100%)[<< worked.conclusion >>]

#block(breakable: false, stroke: 0.6pt, inset: 5pt)[<% for answer in worked.answers %><< answer >> <% if not loop.last %>#h(1.2em) <% endif %><% endfor %>]
<% endblock %>

<% endfor %>
<% if solution.figure %>
<< show.figure(solution.figure, image) >>
<% endif %>
<% endblock %>
<% endfor %>
<% endblock %>
