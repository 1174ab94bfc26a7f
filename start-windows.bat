@echo off
rem Double-click this file to set quizgen up and open the teacher's page.
setlocal
title quizgen
if not exist "%~dp0scripts\launch.py" goto zipped

rem Each Python is tried, since Windows has a python.exe that only points to its Store.
rem The very newest Python comes late, since some packages may not be built for it yet.
echo Looking for Python
set "found="
set "old="
for %%V in (3.13 3.14 3.12 3.11 3) do call :try py -%%V
for %%P in (python3.13 python python3) do call :try %%P
for /d %%D in ("%LOCALAPPDATA%\Programs\Python\Python3*") do call :try "%%~D\python.exe"
if not defined found set found=%old%
if not defined found goto missing

%found% "%~dp0scripts\launch.py" %*
if %errorlevel% == 0 exit /b 0
if %errorlevel% == 3 goto missing
goto failed

:try
if defined found exit /b
%* -c "import sys; sys.exit(0 if sys.version_info >= (3, 11) else 100 + sys.version_info[0])" <nul >nul 2>nul
if %errorlevel% == 0 set found=%*
if %errorlevel% == 103 set old=%*
exit /b

:zipped
echo This file needs the rest of quizgen's folder, which may still be in its ZIP file.
echo Right-click the ZIP file, and press "Extract All". Then start this file in the new folder.
goto failed

:missing
echo.
echo quizgen needs Python 3.11 or newer. To get it:
echo   1. Press Start, type "Microsoft Store", and press Enter.
echo   2. Search for "Python 3.13", by the Python Software Foundation, and press "Get".
echo   3. When it is installed, double-click start-windows again.
echo Without the Store, get Python 3.13 from https://www.python.org/downloads/windows/

:failed
echo.
pause
exit /b 1
