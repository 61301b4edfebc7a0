"""The classroom's peer: a bare Streamlit page that finds the same threshold, with no interval and no chart."""

import numpy as np
import pandas as pd
import streamlit as st
from sklearn.metrics import roc_curve

if upload := st.file_uploader("Your file"):
    if "rows" not in st.session_state:
        st.session_state["rows"] = pd.read_csv(upload)
    rows = st.session_state["rows"]
    fpr, tpr, thresholds = roc_curve(rows["label"], rows["score"], drop_intermediate=False)
    rule = st.segmented_control("Rule", ["Youden's J", "Sensitivity at least 0.9"])
    best = np.argmax(tpr >= 0.9 if rule == "Sensitivity at least 0.9" else tpr - fpr)
    st.markdown(repr(float(thresholds[best])))
