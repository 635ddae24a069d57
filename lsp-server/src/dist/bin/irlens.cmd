@echo off
rem Runs irlens with the Java runtime and the LLVM of its own package.
setlocal
set "classes=%~dp0..\lib\irlens.jsa"
set "sharing=-Xshare:auto"
if exist "%classes%" set "sharing=-XX:SharedArchiveFile=%classes%"
"%~dp0..\runtime\bin\java.exe" "@%~dp0..\lib\jvm.options" "%sharing%" "-Dirlens.classes=%classes%" "-Dirlens.bundled=%~dp0..\llvm" "-Dirlens.docs=%~dp0..\docs" %IRLENS_JAVA_OPTS% -jar "%~dp0..\lib\irlens.jar" %*
