"""Reading and crediting one answer, and follow-through from an earlier one."""
