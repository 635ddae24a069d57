<?xml version="1.0" encoding="UTF-8"?>
<feature id="dev.irlens.feature" label="irlens: LLVM IR" version="${project.version}" provider-name="irlens">
  <description>Runs real LLVM on .ll files as you type.</description>
  <license url="https://www.apache.org/licenses/LICENSE-2.0">irlens is under the Apache License, Version 2.0. THIRD-PARTY.md in the plugin's folder names the licences of what it bundles.</license>
  <plugin id="dev.irlens.eclipse" version="${project.version}" unpack="true"/>
</feature>
