"""The watched folders, and which of them are there."""

from enum import StrEnum

from fuzzydesk.system.paths import real_path
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import load_settings
from fuzzydesk.worker.scan.volumes import check_volumes


class FolderState(StrEnum):
    ONLINE = "online"
    OFFLINE = "offline"
    MISSING = "missing"


def folder_states(home: Home) -> dict[str, FolderState]:
    """The watched folders, and then any drives below them that are offline."""
    folders = load_settings(home).folders
    volumes = check_volumes(home, folders)
    states = dict.fromkeys(map(real_path, folders), FolderState.ONLINE)
    states |= dict.fromkeys(volumes.missing, FolderState.MISSING)
    return states | dict.fromkeys(sorted(volumes.offline), FolderState.OFFLINE)


def offline_folders(home: Home) -> list[str]:
    return [path for path, state in folder_states(home).items() if state is FolderState.OFFLINE]
