"""The least that a Streamlit dashboard can be: a filter, a button and one Plotly chart."""

import plotly.graph_objects as go
import streamlit as st

kind = st.radio("Type of error", [f"Type {number}" for number in range(1, 8)], horizontal=True)
document = st.session_state.get("document", 0) + st.button("Next document")
st.session_state["document"] = document
bars = go.Bar(y=[(3 * bar + document) % 7 + 1 for bar in range(7)])
st.plotly_chart(go.Figure(bars, {"title": f"{kind} in document {document}"}), key="chart")
