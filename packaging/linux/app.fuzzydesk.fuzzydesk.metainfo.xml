<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.fuzzydesk.fuzzydesk</id>
  <name>fuzzydesk</name>
  <summary>Search your own files</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Watches your folders, learns from your files which words go together, and also finds the
      files that use other words than your query. Every result shows how its score came about.
      It works offline and sends nothing anywhere.
    </p>
  </description>
  <launchable type="desktop-id">app.fuzzydesk.fuzzydesk.desktop</launchable>
  <provides><binary>fuzzydesk</binary></provides>
  <content_rating type="oars-1.1"/>
  <releases><release version="$version" date="$date"/></releases>
</component>
