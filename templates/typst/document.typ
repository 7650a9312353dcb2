<% import "typst/blocks.typ" as show %>
<% set say = sheet.language.say %>
<% block setup %>
#set document(title: << sheet.title|string >>)
#set text(font: "Libertinus Serif", size: << self.font_size()|trim >>, lang: << sheet.language.code|string >>, hyphenate: false)
#set par(spacing: 0.9em, linebreaks: "simple")
<# The footer looks the variant up. Written into the page's style, it would make every paragraph differ from those of
   the last variant, and Typst could reuse none of its work. #>
#let variant = state("variant", "")
#set page(
  paper: << show.paper(sheet.paper) >>,
  margin: (x: 20mm, top: 18mm, bottom: 20mm),
  footer: context text(size: 9pt)[<% block footer %>
    <% if sheet.variant %><< say("sheet.variant") >> #variant.final()<% endif %> #h(1fr)
    #(<< say("sheet.page", page="<page>", pages="<pages>")|string >>.replace("<page>", str(here().page())).replace("<pages>", str(counter(page).final().first())))
  <% endblock %>],
)
#show heading: set text(size: 1.05em)
#show heading: set block(above: 1.5em, below: 0.8em, breakable: false)
#let data-table(columns, sides, rows, side-headings, totals, ..cells) = align(center, block(breakable: rows > 16, table(
  columns: columns, rows: if 1fr in columns { auto } else { 1.4em }, align: sides, inset: (x: 0.55em, y: 0.36em),
  stroke: if 1fr in columns { (x: none, y: 0.25pt + gray) },
  ..(0, 1, rows, ..if totals { (rows - 1,) }).map(y => table.hline(y: y, stroke: 0.5pt)),
  ..if side-headings { (table.vline(x: 1, stroke: 0.5pt),) },
  ..cells,
)))
#let worked(body) = par(leading: 0.7em, hanging-indent: 1.2em, h(1.2em) + text(top-edge: "bounds", bottom-edge: "bounds", body))
#let aside(body) = box() + h(1fr) + sym.wj + box(text(size: 0.9em, weight: "regular", body))
<% endblock %>

#variant.update(<< sheet.variant|string >>)
<% block head %>
<% if sheet.course or sheet.date %>
<< sheet.course >> #h(1fr) << sheet.date >>

<% endif %>
#text(size: 1.6em, strong[<< sheet.title >>]) #h(1fr) << sheet.subtitle >>
#v(-0.4em)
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
