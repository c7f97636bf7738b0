//! Shrinks LLM tool output to a budget.
