#!/bin/sh
# Run this file to set quizgen up and open the teacher's page.
root=$(cd "$(dirname "$0")" && pwd)
. "$root/scripts/setup.sh"

# Some file managers start a script without a window.
if [ ! -t 0 ] && [ ! -t 1 ] && [ $# = 0 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ]; then
    for terminal in "gnome-terminal --" "ptyxis --" "konsole -e" "xfce4-terminal -x" \
        "mate-terminal -x" "x-terminal-emulator -e" "xterm -e"; do
        command -v "${terminal% *}" >/dev/null && exec $terminal sh "$root/start-linux.sh"
    done
fi
launch "Type the line for your system in a terminal, and then start this file again.
  Debian, Ubuntu 24.04 or later:  sudo apt install python3 python3-venv
  Ubuntu 22.04:                   sudo apt install python3.11 python3.11-venv
  Fedora:                         sudo dnf install python3" "$@"
