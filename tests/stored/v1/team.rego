package team

warn contains data.greeting if input.format_version
