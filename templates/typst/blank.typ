<% import "typst/blocks.typ" as show %>
#set document(title: << exam.title|string >>)
#set page(paper: << show.paper(exam.paper) >>)
#set text(font: "Libertinus Serif", size: 9pt, lang: << exam.language.code|string >>)
#align(center + bottom)[<< exam.language.say("print.blank") >>]
