<% extends "typst/document.typ" %>
<% import "typst/blocks.typ" as show %>
<% block font_size %>11pt<% endblock %>

<% block student %>
#let filled(body) = box(width: 100%, stroke: (bottom: 0.5pt), inset: (bottom: 3pt), body)
#block(above: 1.6em, below: 1.2em, grid(
  columns: (auto, 2fr, auto, 1fr, auto), column-gutter: 0.6em, align: bottom,
  pad(bottom: 3pt)[<< sheet.language.say("sheet.name") >>], filled[<< sheet.student_name >>],
  pad(bottom: 3pt)[<< sheet.language.say("sheet.student_id") >>], filled[<< sheet.student_id >>],
<% if sheet.variant != sheet.student_id %>
  pad(bottom: 3pt, strong[<< sheet.language.say("sheet.variant") >> << sheet.variant >>]),
<% endif %>
))
<% endblock %>

<% block body %>
#let tick = box(width: 0.85em, height: 0.85em, stroke: 0.6pt, baseline: 0.1em)
#let caption(id, label) = text(size: 9pt, label) + h(0.6em) + text(size: 7pt, fill: luma(90), id)
#let answer(id, label, width: 41mm, body) = box(width: width, height: 13mm, stroke: 0.6pt, inset: 4pt, {
  set align(left)
  caption(id, label) + body
})
<% for exercise in sheet.exercises %>
<% block exercise scoped %>
#heading[<< exercise.heading >> #h(1fr) #text(size: 10pt, weight: "regular")[<< exercise.points >>]]

#block(sticky: true, breakable: << (exercise.blocks|length > 8)|lower|safe >>, width: 100%)[
<< show.blocks(exercise.blocks, image) >>
]
<% for part in exercise.parts %>
<% block part scoped %>
#block(breakable: false, width: 100%, above: 1.3em)[
#par(hanging-indent: 1.6em)[#strong[(<< part.letter >>)] << part.prompt >> #aside("[" + << part.points|string >> + "]")]
<% if part.figure %>
<< show.figure(part.figure, image) >>
<% endif %>
#v(<< part.room >>mm)
<% for box in part.boxes if box.is_lettered %>

#h(1.6em)#caption(<< box.id|string >>)[<< box.label >>] #h(0.6em) #text(size: 9pt)[<< sheet.language.say("sheet.pick") >>]

<% for option in box.options %><% if box.is_short %>#h(1.6em)#tick << option.letter >> #h(0.4em) << option.text >> <% else %>#par(hanging-indent: 4.2em)[#h(1.6em)#tick << option.letter >> #h(0.4em) << option.text >>]<% endif %><% endfor %>

<% endfor %>

#set align(right)
<% for box in part.boxes if not box.is_lettered %>#answer(<< box.id|string >>, [<< box.label >>]<% if box.options %>, width: auto<% endif %>)[<% if box.options %>#v(0.2em)<% for option in box.options %>#tick << option.text >> #h(0.5em) <% endfor %><% endif %>] <% endfor %>

]
<% endblock %>
<% endfor %>
<% endblock %>
<% endfor %>
<% block appendices %>
<% if sheet.blocks %>
#set text(size: 10pt)
#show heading: it => pagebreak(weak: true) + it
<< show.blocks(sheet.blocks, image) >>
<% endif %>
<% endblock %>
<% endblock %>
