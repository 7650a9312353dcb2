<?xml version="1.0" encoding="UTF-8"?>
{# Canvas's HTML is text inside this XML: `html` makes it, and printing escapes it once more. #}
{% macro material(content) %}<material><mattext texttype="text/html">{{ content }}</mattext></material>{% endmacro %}
{% macro field(label, value) %}<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ value }}</fieldentry></qtimetadatafield>{% endmacro %}
{% macro chosen(ident) %}<conditionvar><varequal respident="response1">{{ ident }}</varequal></conditionvar>{% endmacro %}
{% macro display(ident) %}<displayfeedback feedbacktype="Response" linkrefid="{{ ident }}_fb"/>{% endmacro %}
{% macro feedback(ident, content) %}<itemfeedback ident="{{ ident }}_fb"><flow_mat>{{ material(content) }}</flow_mat></itemfeedback>{% endmacro %}
{% set full_marks %}<setvar action="Set" varname="SCORE">100</setvar>{% endset %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ name }}" title="{{ title }}">
<section ident="root_section">
{% for item in items %}
{% set entry, ident = item.entry, "%s_%d" % (name, loop.index) %}
{% set choices = entry.choices()|list %}
<item ident="{{ ident }}" title="{{ entry.key.id }}">
<itemmetadata><qtimetadata>{{ field("question_type", "multiple_choice_question" if choices else "numerical_question") }}{{ field("points_possible", entry.key.points|round(10)) }}</qtimetadata></itemmetadata>
<presentation>
{{ material(item.stem) }}
{% if choices %}
<response_lid ident="response1" rcardinality="Single"><render_choice>
{% for choice in choices %}
<response_label ident="{{ ident }}_{{ loop.index }}">{{ material(html(choice.text)) }}</response_label>
{% endfor %}
</render_choice></response_lid>
{% else %}
<response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib></response_str>
{% endif %}
</presentation>
<resprocessing>
<outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
{% if item.solution %}
<respcondition continue="Yes"><conditionvar><other/></conditionvar>{{ display("general") }}</respcondition>
{% endif %}
{% for choice in choices %}
{% if choice.mistake %}
<respcondition continue="Yes">{{ chosen("%s_%d" % (ident, loop.index)) }}{{ display("%s_%d" % (ident, loop.index)) }}</respcondition>
{% endif %}
{% endfor %}
{% for choice in choices %}
{% if choice.credit == 1 %}
<respcondition continue="No">{{ chosen("%s_%d" % (ident, loop.index)) }}{{ full_marks }}</respcondition>
{% endif %}
{% endfor %}
{% for low, high in item.ranges %}
<respcondition continue="No"><conditionvar><vargte respident="response1">{{ low }}</vargte><varlte respident="response1">{{ high }}</varlte></conditionvar>{{ full_marks }}</respcondition>
{% endfor %}
</resprocessing>
{% if item.solution %}
{{ feedback("general", item.solution) }}
{% endif %}
{% for choice in choices %}
{% if choice.mistake %}
{{ feedback("%s_%d" % (ident, loop.index), html(entry.feedback(choice.mistake))) }}
{% endif %}
{% endfor %}
</item>
{% endfor %}
</section>
</assessment>
</questestinterop>
