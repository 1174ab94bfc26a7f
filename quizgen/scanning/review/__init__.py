"""What a person does with scans: place pages, check readings, and mark written parts."""
