<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ name }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
<title>{{ title }}</title>
<description>{{ description }}</description>
<quiz_type>assignment</quiz_type>
<points_possible>{{ items|sum(attribute="entry.key.points")|round(10) }}</points_possible>
<shuffle_answers>false</shuffle_answers>
<allowed_attempts>1</allowed_attempts>
<scoring_policy>keep_highest</scoring_policy>
<show_correct_answers>false</show_correct_answers>
<one_question_at_a_time>false</one_question_at_a_time>
</quiz>
