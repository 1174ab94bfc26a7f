"""One module for each command. The command line and the teacher's page both call these."""
