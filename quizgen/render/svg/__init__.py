"""Figures and diagrams as SVG, which the other formats embed."""
