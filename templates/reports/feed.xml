<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>{{ site_name }}: daily reports</title>
  <id>{{ base_url }}/reports</id>
  <link href="{{ base_url }}/reports"/>
  <link rel="self" href="{{ base_url }}/reports.atom"/>
  <author><name>{{ site_name }}</name></author>
  <updated>{{ updated }}</updated>
  {% for day, closed_at, digest in entries %}
  <entry>
    <title>{{ day|long_date }}</title>
    <id>{{ base_url }}/report/{{ day }}</id>
    <link href="{{ base_url }}/report/{{ day }}"/>
    <updated>{{ closed_at }}</updated>
    <summary>{{ digest.sentence }}</summary>
  </entry>
  {% endfor %}
</feed>
