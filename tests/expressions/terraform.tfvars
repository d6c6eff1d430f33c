firm = null
