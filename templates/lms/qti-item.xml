<?xml version="1.0" encoding="UTF-8"?>
{% import "lms/blocks.html" as show %}
{% set entries = task.entries %}
{% macro response(entry) %}R{{ entry.key.slot }}{% endmacro %}
{% macro feedback(entry, mistake) %}F{{ entry.key.slot }}-{{ (entry.key.mistakes|map(attribute="id")|list).index(mistake) }}{% endmacro %}
{% macro branch(entry, outcome, first) %}
<{{ "responseIf" if first else "responseElseIf" }}>{{ caller() }}
{% if outcome.credit %}
<setOutcomeValue identifier="SCORE"><sum><variable identifier="SCORE"/><baseValue baseType="float">{{ outcome.credit * entry.key.points }}</baseValue></sum></setOutcomeValue>
{% endif %}
{% if outcome.mistake %}
<setOutcomeValue identifier="FEEDBACK"><multiple><variable identifier="FEEDBACK"/><baseValue baseType="identifier">{{ feedback(entry, outcome.mistake) }}</baseValue></multiple></setOutcomeValue>
{% endif %}
</{{ "responseIf" if first else "responseElseIf" }}>
{% endmacro %}
<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" identifier="{{ name }}" title="{{ task.posed.heading }}, {{ variant }}" xml:lang="{{ exam.language.code }}" adaptive="false" timeDependent="false">
{% for entry in entries %}
<responseDeclaration identifier="{{ response(entry) }}" cardinality="single" baseType="{{ "identifier" if entry.key.options else "float" }}"><correctResponse><value>{{ entry.key.value if entry.key.options else entry.answer }}</value></correctResponse></responseDeclaration>
{% endfor %}
<outcomeDeclaration identifier="SCORE" cardinality="single" baseType="float"><defaultValue><value>0</value></defaultValue></outcomeDeclaration>
<outcomeDeclaration identifier="MAXSCORE" cardinality="single" baseType="float"><defaultValue><value>{{ entries|sum(attribute="key.points")|round(10) }}</value></defaultValue></outcomeDeclaration>
<outcomeDeclaration identifier="FEEDBACK" cardinality="multiple" baseType="identifier"/>
<itemBody>
{{ show.givens(task, attachments, false) }}
{%- if task.rule %}
<p><small>{{ task.rule }} {{ exam.language.text("platforms.point") }}</small></p>
{% endif %}
{% for part, own in task.parts %}
{{ show.prompt(part, attachments, false) }}
{%- for entry in own %}
{% if entry.key.options %}
<choiceInteraction responseIdentifier="{{ response(entry) }}" shuffle="false" maxChoices="1"><prompt>{{ entry.shown.label }}</prompt>
{% for choice in entry.choices() %}
<simpleChoice identifier="{{ choice.option.value }}">{{ choice.text }}</simpleChoice>
{% endfor %}
</choiceInteraction>
{% else %}
<p>{{ entry.shown.label }}: <textEntryInteraction responseIdentifier="{{ response(entry) }}" expectedLength="15"/></p>
{% endif %}
{% endfor %}
{% endfor %}
</itemBody>
<responseProcessing>
<setOutcomeValue identifier="SCORE"><baseValue baseType="float">0</baseValue></setOutcomeValue>
<setOutcomeValue identifier="FEEDBACK"><multiple><baseValue baseType="identifier">solution</baseValue></multiple></setOutcomeValue>
{% for entry in entries %}
{% set typed %}<variable identifier="{{ response(entry) }}"/>{% endset %}
<responseCondition>
{% for choice in entry.choices() if choice.credit or choice.mistake %}
{% call branch(entry, choice, loop.first) %}<match>{{ typed }}<baseValue baseType="identifier">{{ choice.option.value }}</baseValue></match>{% endcall %}
{% endfor %}
{% for band in entry.bands() %}
{% call branch(entry, band, loop.first) %}<and><gte>{{ typed }}<baseValue baseType="float">{{ band.low }}</baseValue></gte><lte>{{ typed }}<baseValue baseType="float">{{ band.high }}</baseValue></lte></and>{% endcall %}
{% endfor %}
</responseCondition>
{% endfor %}
</responseProcessing>
{% for part, own in task.parts %}
{% for entry in own %}
{% for mistake in entry.key.mistakes|unique(attribute="id") %}
<modalFeedback outcomeIdentifier="FEEDBACK" identifier="{{ feedback(entry, mistake.id) }}" showHide="show"><p><strong>({{ part.letter }}) {{ entry.shown.label }}:</strong> {{ entry.feedback(mistake.id) }}</p></modalFeedback>
{% endfor %}
{% endfor %}
{% endfor %}
<modalFeedback outcomeIdentifier="FEEDBACK" identifier="solution" showHide="show">
{{ show.solution(task, attachments, false) }}
</modalFeedback>
</assessmentItem>
