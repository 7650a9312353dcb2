{# Outside CDATA, Moodle's reader loses a space that stands between an entity and another one or a Greek letter. #}
{% macro text(content) %}<text><![CDATA[{{ content.replace("]]>", "]]]]><![CDATA[>")|safe }}]]></text>{% endmacro %}
{% if category is defined %}
<question type="category"><category>{{ text(category) }}</category></question>
{% else %}
<question type="cloze">
<name>{{ text(name) }}</name>
{% for tag, html, files in texts %}
<{{ tag }} format="html">{{ text(html) }}
{% for file, content in files.items() %}
<file name="{{ file }}" path="/" encoding="base64">{{ content|safe }}</file>
{% endfor %}
</{{ tag }}>
{% endfor %}
<penalty>0</penalty>
</question>
{% endif %}
