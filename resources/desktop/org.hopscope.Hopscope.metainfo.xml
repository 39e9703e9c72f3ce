<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.hopscope.Hopscope</id>
  <name>Hopscope</name>
  <summary>See, measure and label the frequencies in a recording</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT AND GPL-3.0-only</project_license>
  <description>
    <p>
      Hopscope is a spectrogram viewer for birds, bats, speech, music, machines and radio. It computes every frame of a long
      recording again while the window and hop change, measures true levels, and exports figures for papers.
    </p>
  </description>
  <launchable type="desktop-id">hopscope.desktop</launchable>
  <provides>
    <binary>hopscope</binary>
  <mediatype>audio/x-wav</mediatype>
    <mediatype>audio/flac</mediatype>
    <mediatype>audio/ogg</mediatype>
    <mediatype>audio/mpeg</mediatype>
    <mediatype>application/x-sigmf</mediatype>
  </provides>
  <releases>
    <release version="0.3.0" date="2026-12-31">
      <description>
        <p>Phase and the way back to sound, radio and measured data, surveys, false colour, and noise reports.</p>
      </description>
    </release>
  </releases>
  <content_rating type="oars-1.1"/>
</component>
