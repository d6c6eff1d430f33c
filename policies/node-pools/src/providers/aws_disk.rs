//! The disk that an EC2 machine boots from, among its block devices.

use poolguard_sdk::Attr;
use poolguard_sdk::layout::Machines;
use poolguard_sdk::whole::Profile;

const VOLUME: Machines =
    Machines { disk_size: &["ebs[0].volume_size"], disk_type: &["ebs[0].volume_type"], ..Machines::UNKNOWN };

/// OpenShift tells the root device by leaving out its name.
pub fn read(devices: Attr, profile: &mut Profile) {
    let is_marked = |device: &Attr| device.get("root_volume").flag().is_yes();
    let is_named = |device: &Attr| {
        let name = device.get("device_name");
        name.is_set().is_no() || matches!(name.text(), Some("/dev/xvda" | "/dev/sda1"))
    };
    if let Some(root) = devices.items().find(is_marked).or_else(|| devices.items().find(is_named)) {
        VOLUME.read(root, profile);
    }
}
