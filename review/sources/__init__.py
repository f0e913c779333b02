"""Where files come from, besides an upload: archives, mails, a watched folder and a mailbox."""
