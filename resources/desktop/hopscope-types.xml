<?xml version="1.0" encoding="UTF-8"?>
<!-- The recordings that desktops do not know yet. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-sigmf">
    <comment>SigMF radio recording</comment>
    <generic-icon name="audio-x-generic"/>
    <glob pattern="*.sigmf"/>
    <glob pattern="*.sigmf-meta"/>
    <glob pattern="*.sigmf-data"/>
  </mime-type>
  <mime-type type="application/x-iq-samples">
    <comment>Radio samples without a header</comment>
    <generic-icon name="audio-x-generic"/>
    <glob pattern="*.cf32"/>
    <glob pattern="*.cfile"/>
    <glob pattern="*.cs16"/>
    <glob pattern="*.cs8"/>
    <glob pattern="*.cu8"/>
    <glob pattern="*.sdriq"/>
  </mime-type>
  <mime-type type="audio/x-w64">
    <comment>Wave64 recording</comment>
    <glob pattern="*.w64"/>
  </mime-type>
</mime-info>
