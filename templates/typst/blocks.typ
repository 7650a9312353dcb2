<% macro equation(line) %>
#line-of[<% for piece in line.pieces %>#box($display(<< piece|math >>)$) <% endfor %>]
<% endmacro %>

<% macro table(block) %>
#data-table(
  (<% for letter in block.align %><< ("1fr" if letter == "w" else "auto")|safe >>, <% endfor %>),
  (<% for letter in block.align %><< ("right" if letter == "r" else "left")|safe >>, <% endfor %>),
  << block.rows|length >>, << block.side_headings|lower|safe >>, << block.totals|lower|safe >>,
  table.header(<% for cell in block.rows[0] %>[<< cell >>], <% endfor %>),
<% for row in block.rows[1:] %>
  <% for cell in row %>[<< cell >>], <% endfor %>

<% endfor %>
)
<% endmacro %>

<% macro figure(block, image) %>
#align(center, image(bytes(<< image(block)|string >>), format: "svg", alt: << block.plot.description|string >>, width: 330pt))
<% endmacro %>

<% macro blocks(items, image) %>
<% for block in items %>
<% if block.kind == "paragraph" %>
<< block.text >>
<% elif block.kind == "heading" %>
#heading[<< block.text >>]
<% elif block.kind == "equation" %>
<< equation(block) >>
<% elif block.kind == "table" %>
<< table(block) >>
<% else %>
<< figure(block, image) >>
<% endif %>

<% endfor %>
<% endmacro %>
