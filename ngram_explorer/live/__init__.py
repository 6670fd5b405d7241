"""The live panel: sliders, charts and text that Python computes and the browser only draws."""
