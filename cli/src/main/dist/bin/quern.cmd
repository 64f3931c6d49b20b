@echo off
rem Runs Quern's shell. docs\shell.md lists the arguments and the variables.
setlocal
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
set "jars=%~dp0..\lib\quern.jar"
if defined QUERN_CLASSPATH set "jars=%jars%;%QUERN_CLASSPATH%"

rem The shell writes UTF-8. This changes the console's code page; redirected input is left alone.
chcp 65001 >nul <nul

"%java%" -XX:+UseParallelGC -XX:-UsePerfData --enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow %QUERN_JAVA_OPTS% -cp "%jars%" quern.cli.Main %*
exit /b %errorlevel%
