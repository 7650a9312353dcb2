#set document(title: << exam.title|string >>)
#set page(paper: << ("us-letter" if exam.paper == "letter" else "a4")|string >>)
#set text(font: "Libertinus Serif", size: 9pt, lang: << exam.language.code|string >>)
#align(center + bottom)[<< exam.language.say("print.blank") >>]
