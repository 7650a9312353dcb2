<% import "typst/blocks.typ" as show %>
<% set say = sheet.language.say %>
<% block setup %>
#set document(title: << sheet.title|string >>)
#set text(font: "Libertinus Serif", size: << self.font_size()|trim >>, lang: << sheet.language.code|string >>, hyphenate: false)
#set par(spacing: 0.9em, linebreaks: "simple")
#set page(
  paper: << ("us-letter" if sheet.paper == "letter" else "a4")|string >>,
  margin: (x: 20mm, top: 18mm, bottom: 20mm),
  footer: context text(size: 9pt)[<% block footer %>
    <% if sheet.variant %><< say("sheet.variant") >> << sheet.variant >><% endif %> #h(1fr)
    #(<< say("sheet.page", page="<page>", pages="<pages>")|string >>.replace("<page>", str(here().page())).replace("<pages>", str(counter(page).final().first())))
  <% endblock %>],
)
#show heading: set text(size: 1.05em)
#show heading: set block(above: 1.5em, below: 0.8em)
#let line-of(body) = block(inset: (left: 1.2em), spacing: 0.95em, par(leading: 0.9em, hanging-indent: 1.5em, body))
#let data-table(columns, sides, rows, side-headings, totals, ..cells) = align(center, block(breakable: rows > 16, table(
  columns: columns, align: sides, inset: (x: 0.55em, y: 0.36em),
  stroke: (x, y) => (
    top: if y <= 1 or (totals and y == rows - 1) { 0.5pt } else if 1fr in columns { 0.25pt + gray },
    bottom: if y == rows - 1 { 0.5pt },
    left: if side-headings and x == 1 { 0.5pt },
  ),
  ..cells,
)))
#let part(letter, points, body) = block(sticky: true, above: 1.3em, grid(
  columns: (1.8em, 1fr, auto), column-gutter: (0pt, 1em), strong[(#letter)], body, text(size: 0.9em)[[#points]],
))
<% endblock %>

<% block head %>
<% if sheet.course or sheet.date %>
<< sheet.course >> #h(1fr) << sheet.date >>

<% endif %>
#block(below: 0.6em, grid(columns: (1fr, auto), column-gutter: 1em, align: bottom, text(size: 1.6em, strong[<< sheet.title >>]), [<< sheet.subtitle >>]))
#line(length: 100%, stroke: 0.7pt)
<% endblock %>

<% block student %>
<% if sheet.variant %>
<% if sheet.student_name %><< sheet.student_name >> #h(2em) <% endif %>#strong[<< say("sheet.variant") >> << sheet.variant >>]
<% endif %>
<% endblock %>

<% block instructions %>
<% for paragraph in sheet.instructions %>
#text(size: 0.92em)[<< paragraph >>]

<% endfor %>
<% endblock %>

<% block body %>
<< show.blocks(sheet.blocks, image) >>
<% endblock %>
<% if false %><% block font_size %>9pt<% endblock %><% endif %>
