<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ language() }}">
  <title>{{ _("%(site)s: daily reports", site=site_name) }}</title>
  <id>{{ base_url }}/reports{{ query }}</id>
  <link href="{{ base_url }}/reports{{ query }}"/>
  <link rel="self" href="{{ base_url }}/reports.atom{{ query }}"/>
  <author><name>{{ site_name }}</name></author>
  <updated>{{ updated }}</updated>
  {% for day, closed_at, digest in entries %}
  <entry>
    <title>{{ day|long_date }}</title>
    <id>{{ base_url }}/report/{{ day }}</id>
    <link href="{{ base_url }}/report/{{ day }}{{ query }}"/>
    <updated>{{ closed_at }}</updated>
    <summary>{{ digest.sentence }}</summary>
  </entry>
  {% endfor %}
</feed>
