"""What passes between the browser and Python beside Streamlit's widgets: frames, messages, uploads, downloads."""
