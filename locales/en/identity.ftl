### A player's name and private link. There are no accounts: whoever opens a player's private link
### becomes that player.

identity-move-seat = Continue on another device
identity-private-link = Private link
identity-private-link-hint = Open this on your other device, or keep it as a backup.
# In bold, and followed at once by the next message, so it ends with a space.
identity-keep-secret = Private: show this to nobody.{ " " }
identity-not-an-invite = It is not an invitation. Whoever opens or scans it becomes you.

## After a private link has been opened.

identity-key-title = Private link
identity-another-player = This browser is now another player. My games has the way back.
identity-key-revoked =
    This link has been revoked, or this server does not know it. Nothing has changed here.
identity-key-warning = This device already has a player. You can go back to them from My games.
# A button.
# $name (Text) - The player whose link it is.
identity-continue-as = Continue as { $name }

## The form for changing one's name.

identity-name-label = Your name
identity-save-name = Save
identity-name-saved = Name saved.
