"""The frame, its menus and what their actions do. Only this package knows every view."""
