<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="manifest-{{ resources[0].identifier }}" xmlns="http://www.imsglobal.org/xsd/{{ "" if qti2 else "imsccv1p1/" }}imscp_v1p1">
<metadata><schema>{{ "QTIv2.1 Package" if qti2 else "IMS Content" }}</schema><schemaversion>{{ "1.0.0" if qti2 else "1.1.3" }}</schemaversion></metadata>
<organizations/>
<resources>
{% for resource in resources %}
<resource identifier="{{ resource.identifier }}" type="{{ resource.type }}" href="{{ resource.files[0] }}">
{% for file in resource.files %}
<file href="{{ file }}"/>
{% endfor %}
{% for other in resource.needs %}
<dependency identifierref="{{ other }}"/>
{% endfor %}
</resource>
{% endfor %}
</resources>
</manifest>
