@echo off
rem Runs irlens with the Java runtime of its own package, or else with the user's.
setlocal
set "java=%~dp0..\runtime\bin\java.exe"
if exist "%java%" goto run

rem Java 17 is the first to know this option.
set "java=%JAVA_HOME%\bin\java.exe"
if not defined JAVA_HOME goto search
if not exist "%java%" goto search
"%java%" --enable-native-access=ALL-UNNAMED -version >nul 2>nul
if not errorlevel 1 goto run

:search
rem A bare name would be looked for in the current folder too.
for %%j in (java.exe) do set "java=%%~$PATH:j"
if not exist "%java%" goto missing
"%java%" --enable-native-access=ALL-UNNAMED -version >nul 2>nul
if errorlevel 1 goto missing

:run
set "classes=%~dp0..\lib\irlens.jsa"
set "sharing=-Xshare:auto"
if exist "%classes%" set "sharing=-XX:SharedArchiveFile=%classes%"
"%java%" "@%~dp0..\lib\jvm.options" "%sharing%" "-Dirlens.classes=%classes%" "-Dirlens.bundled=%~dp0..\llvm" "-Dirlens.docs=%~dp0..\docs" %IRLENS_JAVA_OPTS% -jar "%~dp0..\lib\irlens.jar" %*
exit /b %errorlevel%

:missing
echo irlens: Java 17 or newer is needed, and none was found. Install one, and put it on PATH or in JAVA_HOME. 1>&2
exit /b 2
