<?xml version="1.0" encoding="UTF-8"?>
<assessmentTest xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" identifier="{{ test.identifier }}" title="{{ exam.title }}">
<outcomeDeclaration identifier="SCORE" cardinality="single" baseType="float"/>
<testPart identifier="exam" navigationMode="nonlinear" submissionMode="simultaneous">
{% for items in sections %}
<assessmentSection identifier="exercise-{{ loop.index }}" title="{{ exam.language.say("sheet.exercise", number=loop.index) }}" visible="true">
<selection select="1"/>
{% if instructions and loop.first %}
<rubricBlock view="candidate">{% for paragraph in instructions %}<p>{{ paragraph }}</p>{% endfor %}</rubricBlock>
{% endif %}
{% for item in items %}
<assessmentItemRef identifier="{{ item.identifier }}" href="{{ item.files[0] }}"/>
{% endfor %}
</assessmentSection>
{% endfor %}
</testPart>
<outcomeProcessing><setOutcomeValue identifier="SCORE"><sum><testVariables variableIdentifier="SCORE"/></sum></setOutcomeValue></outcomeProcessing>
</assessmentTest>
