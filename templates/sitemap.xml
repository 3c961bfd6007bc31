<?xml version="1.0" encoding="utf-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  {% for path in ["/"] + game_paths + ["/leaderboard", "/evaluate", "/models", "/events", "/reports", "/badge.html", "/docs"] %}
  <url><loc>{{ base_url }}{{ path }}</loc></url>
  {% endfor %}
  {% for day in days %}
  <url><loc>{{ base_url }}/report/{{ day }}</loc></url>
  {% endfor %}
</urlset>
