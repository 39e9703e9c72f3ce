<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.hopscope.Hopscope</id>
  <name>Hopscope</name>
  <summary>See, measure and label the frequencies in a recording</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT AND GPL-3.0-only</project_license>
  <description>
    <p>
      Hopscope is a spectrogram viewer for birds, bats, speech, music and machines. It computes every frame of a long
      recording again while the window and hop change, measures true levels, and exports figures for papers.
    </p>
  </description>
  <launchable type="desktop-id">hopscope.desktop</launchable>
  <provides>
    <binary>hopscope</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
