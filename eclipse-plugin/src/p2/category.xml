<?xml version="1.0" encoding="UTF-8"?>
<site>
  <category-def name="irlens" label="irlens"/>
  <feature id="dev.irlens.feature" version="0.0.0">
    <category name="irlens"/>
  </feature>
</site>
