-- MAME ignores SIGTERM. With this plugin it saves and exits as soon as ~/.mame-quit appears.
-- It is no autoboot script, because those wait for the first screens and make MAME 0.251 crash at exit.
local path = os.getenv("HOME") .. "/.mame-quit"

local function start()
	os.remove(path)
	emu.register_periodic(function()
		if os.remove(path) then
			manager.machine:exit()
		end
	end)
end

return { name = "ooze", startplugin = start }
