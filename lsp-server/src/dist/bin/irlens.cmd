@echo off
rem Runs irlens with the Java runtime and the LLVM of its own package.
"%~dp0..\runtime\bin\java.exe" "@%~dp0..\lib\jvm.options" "-Dirlens.bundled=%~dp0..\llvm" "-Dirlens.docs=%~dp0..\docs" %IRLENS_JAVA_OPTS% -jar "%~dp0..\lib\irlens.jar" %*
