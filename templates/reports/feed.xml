<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ language() }}">
  <title>{{ _("%(site)s: daily reports", site=site_name) }}</title>
  <id>{{ base_url }}{{ in_language("/reports") }}</id>
  <link href="{{ base_url }}{{ in_language("/reports") }}"/>
  <link rel="self" href="{{ base_url }}{{ in_language("/reports.atom") }}"/>
  <author><name>{{ site_name }}</name></author>
  <updated>{{ updated }}</updated>
  {% for day, closed_at, digest in entries %}
  <entry>
    <title>{{ day|long_date }}</title>
    <id>{{ base_url }}/report/{{ day }}</id>
    <link href="{{ base_url }}{{ in_language("/report/" ~ day) }}"/>
    <updated>{{ closed_at }}</updated>
    <summary>{{ digest.sentence }}</summary>
  </entry>
  {% endfor %}
</feed>
