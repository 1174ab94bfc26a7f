"""The working of any one entry of any answer, as data. `tracer.Tracer` is the way in."""
