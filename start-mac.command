#!/bin/sh
# Double-click this file to set quizgen up and open the teacher's page.
root=$(cd "$(dirname "$0")" && pwd)
. "$root/scripts/setup.sh"

PATH="$PATH:/usr/local/bin:/opt/homebrew/bin"
launch "  1. Open https://www.python.org/downloads/macos/ and press the first \"macOS installer\"
     of a Python 3.13. The very newest Python may lack packages that quizgen needs.
  2. Open the downloaded file, and press \"Continue\" until it is installed.
  3. Double-click start-mac.command again." "$@"
