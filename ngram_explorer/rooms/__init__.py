"""A class on its phones: joining a room, its four activities, and the teacher's desk. None of it knows of Streamlit."""
