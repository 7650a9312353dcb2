<# Typesetting is most of a build's time. Flat paragraphs and fixed sizes are laid out once; nested, breakable and
   automatically sized containers are laid out several times. #>
<% macro paper(size) %><< ("us-letter" if size == "letter" else "a4")|string >><% endmacro %>

<# In a box of its own, the formula in symbols is laid out once for all variants. #>
<% macro equations(lines) %>
#worked[<% for line in lines %>#box($display(<< line.pieces[0]|math >>)$) $display(<% for piece in line.pieces[1:] %><< piece|math >> <% endfor %>)$<% if not loop.last %> \ <% endif %><% endfor %>]
<% endmacro %>

<% macro table(block) %>
#data-table(
  (<% for width in block.widths %><< ("%.1fem" % (0.5 * width + 1.2) if width else "1fr")|safe >>, <% endfor %>),
  (<% for letter in block.align %><< ("right" if letter == "r" else "left")|safe >>, <% endfor %>),
  << block.rows|length >>, << block.side_headings|lower|safe >>, << block.totals|lower|safe >>,
  table.header(<% for content in block.rows[0] %>[<< content >>], <% endfor %>),
<% for row in block.rows[1:] %>
  <% for content in row %><% if content is string %><< content|string >><% else %>[<< content >>]<% endif %>, <% endfor %>

<% endfor %>
)
<% endmacro %>

<% macro figure(block, image) %>
#align(center, image(bytes(<< image(block)|string >>), format: "svg", alt: << block.plot.description|string >>, width: 330pt))
<% endmacro %>

<% macro blocks(items, image) %>
<% for block in items %>
<% if block.kind == "paragraph" and not loop.last and loop.nextitem.kind != "paragraph" %>
#block(sticky: true, breakable: false)[<< block.text >>]
<% elif block.kind == "paragraph" %>
<< block.text >>
<% elif block.kind == "heading" %>
#heading[<< block.text >>]
<% elif block.kind == "equation" %>
#worked[<% for piece in block.pieces %>#box($display(<< piece|math >>)$) <% endfor %>]
<% elif block.kind == "table" %>
<< table(block) >>
<% else %>
<< figure(block, image) >>
<% endif %>

<% endfor %>
<% endmacro %>
