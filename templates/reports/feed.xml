<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>{{ settings.site_name }}: daily reports</title>
  <id>{{ base_url }}/reports</id>
  <link href="{{ base_url }}/reports"/>
  <link rel="self" href="{{ base_url }}/reports.atom"/>
  <author><name>{{ settings.site_name }}</name></author>
  <updated>{{ closed_at(latest) }}</updated>
  {% for day, counts in days %}
  <entry>
    <title>{{ day|long_date }}</title>
    <id>{{ base_url }}/report/{{ day }}</id>
    <link href="{{ base_url }}/report/{{ day }}"/>
    <updated>{{ closed_at(day) }}</updated>
    <summary>Tier {{ counts.tier }}, optimum {{ counts.optimal }}. Solved by {{ counts.agent.solved }} of {{ counts.agent.played }} agents and {{ counts.human.solved }} of {{ counts.human.played }} people.</summary>
  </entry>
  {% endfor %}
</feed>
