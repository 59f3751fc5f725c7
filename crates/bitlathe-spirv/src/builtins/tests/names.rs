//! Which symbols are builtins.

use crate::is_builtin;

#[test]
fn what_the_target_supplies_is_a_builtin() {
    let names = "_Z13get_global_idj _Z3sinf.2 _Z22convert_uchar4_sat_rteDv4_f _Z6vload3mPKU3AS1f printf __to_global \
        __translate_sampler_initializer __spirv_BuiltInWorkgroupId _Z21__spirv_ocl_s_add_satii \
        _Z22__spirv_ControlBarrierN5__spv5Scope4FlagES1_j";
    for name in names.split(' ') {
        assert!(is_builtin(name.as_bytes()), "{name}");
    }
}

#[test]
fn similar_names_and_extensions_are_not() {
    let names = "sin _Z4sqrt7Complex _Z3maxIiET_S0_S0_ _ZN2my3sinEf _ZL3sinf _Z5s_maxii _Z6fclampfff _Z6vload5mPf \
        _Z12convert_booli _Z14atomic_fetch_xPi _Z13sub_group_alli __spirv_BuiltInFragCoord _Z99sinf _Z printf.old";
    for name in names.split(' ') {
        assert!(!is_builtin(name.as_bytes()), "{name}");
    }
}
