<?xml version="1.0" encoding="UTF-8"?>
<!-- For any machine that has its own Java and LLVM. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>universal</id>
  <formats>
    <format>dir</format>
    <format>tar.gz</format>
  </formats>
  <baseDirectory>irlens</baseDirectory>
  <componentDescriptors>
    <componentDescriptor>common.xml</componentDescriptor>
  </componentDescriptors>
</assembly>
