#include "solve/rigid.h"

#include <LinearMath/btConvexHullComputer.h>
#include <btBulletDynamicsCommon.h>

#include <memory>
#include <vector>

namespace {

constexpr double MARGIN = 0.01;        /* taken out of a shape, so that it keeps its size */
constexpr double SLOWEST_BOUNCE = 0.5; /* metres a second */
constexpr double WARMTH = 0.97;        /* the share of the last step's impulses that a step starts from */
constexpr double STALE = 0.012;        /* how far two bodies may shift before their contacts are sought anew */
constexpr int SOLVER_ROUNDS = 20, LONGEST_PAUSE = 16, YOUNG = 6; /* the last two in steps */

btVector3 to_bullet(const sn_vec3 &v) {
    return {v.x, v.y, v.z};
}
btTransform to_bullet(const sn_rigid_move &move) {
    const sn_quat &q = move.rotation;
    return btTransform(btQuaternion(q.x, q.y, q.z, q.w), to_bullet(move.shift));
}
sn_vec3 from_bullet(const btVector3 &v) {
    return {v.x(), v.y(), v.z()};
}

struct Shape {
    int owner = 0;
    btTransform place;
    std::vector<btVector3> corners; /* of a box or a hull, without the rounding that the margin gives */
    std::unique_ptr<btTriangleMesh> triangles;
    std::unique_ptr<btCollisionShape> solid;
};

struct Body {
    btTransform start; /* its centre and principal axes */
    double reach = 0;
    int age = 0; /* steps */
    std::vector<int> owners;
    std::unique_ptr<btCompoundShape> compound;
    std::unique_ptr<btRigidBody> rigid;
};

struct Joint {
    btJointFeedback feedback;
    std::unique_ptr<btTypedConstraint> constraint;
};

/* Bullet finds one point on a plane in each step, which sets a box that lands flat spinning. This finds them all. */
struct GroundContacts : btCollisionAlgorithm {
    btPersistentManifold *manifold = nullptr;

    using btCollisionAlgorithm::btCollisionAlgorithm;
    ~GroundContacts() override {
        if (manifold) m_dispatcher->releaseManifold(manifold);
    }
    void processCollision(const btCollisionObjectWrapper *solid, const btCollisionObjectWrapper *ground,
                          const btDispatcherInfo &, btManifoldResult *result) override {
        if (ground->getCollisionShape()->isConvex()) std::swap(solid, ground);
        const btTransform &place = solid->getWorldTransform();
        double height = ground->getWorldTransform().getOrigin().y();
        for (const btVector3 &corner : static_cast<Shape *>(solid->getCollisionShape()->getUserPointer())->corners) {
            if (place.getBasis()[1].dot(corner) + place.getOrigin().y() - height > gContactBreakingThreshold) continue;
            btVector3 at = place * corner;
            if (!manifold)
                manifold = m_dispatcher->getNewManifold(solid->getCollisionObject(), ground->getCollisionObject());
            result->setPersistentManifold(manifold);
            result->addContactPoint({0, 1, 0}, {at.x(), height, at.z()}, at.y() - height);
        }
        if (!manifold) return;
        result->setPersistentManifold(manifold);
        result->refreshContactPoints();
    }
    btScalar calculateTimeOfImpact(btCollisionObject *, btCollisionObject *, const btDispatcherInfo &,
                                   btManifoldResult *) override {
        return 1;
    }
    void getAllContactManifolds(btManifoldArray &all) override {
        if (manifold) all.push_back(manifold);
    }
};

struct GroundContactsMaker : btCollisionAlgorithmCreateFunc {
    btCollisionAlgorithm *CreateCollisionAlgorithm(btCollisionAlgorithmConstructionInfo &info,
                                                   const btCollisionObjectWrapper *,
                                                   const btCollisionObjectWrapper *) override {
        return new (info.m_dispatcher1->allocateCollisionAlgorithm(sizeof(GroundContacts))) GroundContacts(info);
    }
};

/* Keeps two points no farther apart than its length. */
struct Rope : btPoint2PointConstraint {
    double length = 0;

    using btPoint2PointConstraint::btPoint2PointConstraint;
    void getInfo1(btConstraintInfo1 *info) override {
        *info = {1, 5};
    }
    void getInfo2(btConstraintInfo2 *info) override {
        btVector3 arm_a = m_rbA.getWorldTransform().getBasis() * getPivotInA();
        btVector3 arm_b = m_rbB.getWorldTransform().getBasis() * getPivotInB();
        btVector3 along = m_rbA.getCenterOfMassPosition() + arm_a - m_rbB.getCenterOfMassPosition() - arm_b;
        double slack = length - along.length();
        along.safeNormalize();
        for (int axis = 0; axis < 3; axis++) {
            info->m_J1linearAxis[axis] = along[axis];
            info->m_J2linearAxis[axis] = -along[axis];
            info->m_J1angularAxis[axis] = arm_a.cross(along)[axis];
            info->m_J2angularAxis[axis] = -arm_b.cross(along)[axis];
        }
        *info->m_constraintError = slack * info->fps * (slack < 0 ? info->erp : 1);
        *info->m_lowerLimit = -SIMD_INFINITY;
        *info->m_upperLimit = 0;
    }
};

/* Bullet starts each step's friction from nothing, so a pile creeps. This starts from that of the last step, which a
 * point keeps along two directions that follow from its normal alone. */
struct Solver : btSequentialImpulseConstraintSolver {
    void set_friction(int index, double impulse) {
        btSolverConstraint &row = m_tmpSolverContactFrictionConstraintPool[index];
        btSolverBody &a = m_tmpSolverBodyPool[row.m_solverBodyIdA], &b = m_tmpSolverBodyPool[row.m_solverBodyIdB];
        double change = impulse - row.m_appliedImpulse;
        a.internalApplyImpulse(row.m_contactNormal1 * a.internalGetInvMass(), row.m_angularComponentA, change);
        b.internalApplyImpulse(row.m_contactNormal2 * b.internalGetInvMass(), row.m_angularComponentB, change);
        row.m_appliedImpulse = impulse;
    }
    void convertContacts(btPersistentManifold **manifolds, int count, const btContactSolverInfo &info) override {
        btSequentialImpulseConstraintSolver::convertContacts(manifolds, count, info);
        for (int i = 0; i < m_tmpSolverContactConstraintPool.size(); i++) {
            const btSolverConstraint &row = m_tmpSolverContactConstraintPool[i];
            const auto &point = *static_cast<btManifoldPoint *>(row.m_originalContactPoint);
            btVector3 u, v;
            btPlaneSpace1(point.m_normalWorldOnB, u, v);
            btVector3 last = (u * point.m_appliedImpulseLateral1 + v * point.m_appliedImpulseLateral2) * WARMTH;
            set_friction(row.m_frictionIndex, last.dot(point.m_lateralFrictionDir1));
            set_friction(row.m_frictionIndex + 1, last.dot(point.m_lateralFrictionDir2));
        }
    }
    btScalar solveSingleIteration(int round, btCollisionObject **bodies, int body_count,
                                  btPersistentManifold **manifolds, int count, btTypedConstraint **joints,
                                  int joint_count, const btContactSolverInfo &info, btIDebugDraw *drawer) override {
        double left = btSequentialImpulseConstraintSolver::solveSingleIteration(
            round, bodies, body_count, manifolds, count, joints, joint_count, info, drawer);
        /* Bullet passes over the friction of a contact that has opened. */
        for (int i = 0; i < m_tmpSolverContactFrictionConstraintPool.size(); i++) {
            const btSolverConstraint &row = m_tmpSolverContactFrictionConstraintPool[i];
            if (row.m_appliedImpulse != 0 &&
                m_tmpSolverContactConstraintPool[row.m_frictionIndex].m_appliedImpulse <= 0)
                set_friction(i, 0);
        }
        return left;
    }
    btScalar solveGroupCacheFriendlyFinish(btCollisionObject **bodies, int count,
                                           const btContactSolverInfo &info) override {
        for (int i = 0; i < m_tmpSolverContactConstraintPool.size(); i++) {
            const btSolverConstraint &row = m_tmpSolverContactConstraintPool[i];
            auto &point = *static_cast<btManifoldPoint *>(row.m_originalContactPoint);
            btSolverConstraint *along = &m_tmpSolverContactFrictionConstraintPool[row.m_frictionIndex];
            btVector3 &u = point.m_lateralFrictionDir1, &v = point.m_lateralFrictionDir2;
            btVector3 friction = u * double(along[0].m_appliedImpulse) + v * double(along[1].m_appliedImpulse);
            btPlaneSpace1(point.m_normalWorldOnB, u, v);
            along[0].m_appliedImpulse = friction.dot(u);
            along[1].m_appliedImpulse = friction.dot(v);
        }
        return btSequentialImpulseConstraintSolver::solveGroupCacheFriendlyFinish(bodies, count, info);
    }
};

/* Bullet's step, less the search for contacts and its own rule for sleep. */
struct Dynamics : btDiscreteDynamicsWorld {
    using btDiscreteDynamicsWorld::btDiscreteDynamicsWorld;
    void advance(double seconds) {
        getSolverInfo().m_timeStep = getDispatchInfo().m_timeStep = seconds;
        getDispatchInfo().m_stepCount++;
        applyGravity();
        calculateSimulationIslands();
        solveConstraints(getSolverInfo());
        integrateTransforms(seconds);
        clearForces();
    }
};

/* Finding contacts is most of the work, and rubble is mostly slow. So a slow pair keeps its contacts for some steps. */
void seek_contacts(btBroadphasePair &pair, btCollisionDispatcher &dispatcher, const btDispatcherInfo &info) {
    const auto *a = static_cast<const btRigidBody *>(pair.m_pProxy0->m_clientObject);
    const auto *b = static_cast<const btRigidBody *>(pair.m_pProxy1->m_clientObject);
    const Body &first = *static_cast<Body *>(a->getUserPointer()), &second = *static_cast<Body *>(b->getUserPointer());
    double speed = a->getLinearVelocity().distance(b->getLinearVelocity()) +
                   a->getAngularVelocity().length() * first.reach + b->getAngularVelocity().length() * second.reach;
    int pause = 1;
    while (pause < LONGEST_PAUSE && 2 * pause * speed * info.m_timeStep < STALE)
        pause *= 2;
    if (!pair.m_algorithm || btMin(first.age, second.age) < YOUNG || info.m_stepCount % pause == 0)
        btCollisionDispatcher::defaultNearCallback(pair, dispatcher, info);
}

btCollisionShape *new_hull(const sn_rigid_shape &given, Shape &shape) {
    btConvexHullComputer inner;
    double margin = inner.compute(&given.points->x, sizeof(sn_vec3), given.point_count, MARGIN, 0.25);
    for (int i = 0; i < given.point_count; i++)
        shape.corners.push_back(to_bullet(given.points[i]));
    bool shrank = margin > 0 && inner.vertices.size() > 0;
    auto *hull = shrank ? new btConvexHullShape(inner.vertices[0], inner.vertices.size())
                        : new btConvexHullShape(shape.corners[0], given.point_count);
    hull->setMargin(shrank ? margin : MARGIN / 10);
    hull->recalcLocalAabb();
    return hull;
}

btCollisionShape *new_box(const btVector3 &half, Shape &shape) {
    auto *box = new btBoxShape(half);
    box->setMargin(btMin(MARGIN, half[half.minAxis()] / 4));
    for (int i = 0; i < 8; i++)
        shape.corners.push_back(half * btVector3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
    return box;
}

btCollisionShape *new_solid(const sn_rigid_shape &given, Shape &shape) {
    switch (given.form) {
    case SN_RIGID_BOX: return new_box(to_bullet(given.size), shape);
    case SN_RIGID_SPHERE: return new btSphereShape(given.size.x);
    case SN_RIGID_CAPSULE: return new btCapsuleShape(given.size.x, 2 * given.size.y);
    case SN_RIGID_HULL: return new_hull(given, shape);
    case SN_RIGID_GROUND: return new btStaticPlaneShape({0, 1, 0}, 0);
    case SN_RIGID_TRIANGLES: break;
    }
    shape.triangles = std::make_unique<btTriangleMesh>();
    for (const int *at = given.corners; at < given.corners + 3 * given.triangle_count; at += 3)
        shape.triangles->addTriangle(to_bullet(given.points[at[0]]), to_bullet(given.points[at[1]]),
                                     to_bullet(given.points[at[2]]));
    return new btBvhTriangleMeshShape(shape.triangles.get(), false);
}

int owner_of(const btCollisionObject *object, int child) {
    const std::vector<int> &owners = static_cast<const Body *>(object->getUserPointer())->owners;
    return owners[child >= 0 && size_t(child) < owners.size() ? size_t(child) : 0];
}

btVector3 velocity_at(const btCollisionObject *object, const btVector3 &point) {
    const btRigidBody *rigid = btRigidBody::upcast(object);
    return rigid->getVelocityInLocalPoint(point - rigid->getCenterOfMassPosition());
}

} // namespace

/* The order matters: `dynamics` goes first, and still needs all the rest. */
struct sn_rigid_world {
    std::vector<std::unique_ptr<Shape>> shapes;
    std::vector<std::unique_ptr<Body>> bodies;
    std::vector<std::unique_ptr<Joint>> joints;
    std::vector<sn_rigid_contact> contacts;
    std::vector<btManifoldPoint *> points; /* each contact's */
    btRigidBody still{0, nullptr, nullptr};
    GroundContactsMaker ground_contacts;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    Solver solver;
    Dynamics dynamics{&dispatcher, &broadphase, &solver, &configuration};
};

sn_rigid_world *sn_rigid_new(const sn_vec3 *gravity) {
    auto *world = new sn_rigid_world;
    for (int type : {BOX_SHAPE_PROXYTYPE, CONVEX_HULL_SHAPE_PROXYTYPE}) {
        world->dispatcher.registerCollisionCreateFunc(type, STATIC_PLANE_PROXYTYPE, &world->ground_contacts);
        world->dispatcher.registerCollisionCreateFunc(STATIC_PLANE_PROXYTYPE, type, &world->ground_contacts);
    }
    world->dispatcher.setDispatcherFlags(btCollisionDispatcher::CD_STATIC_STATIC_REPORTED);
    world->dispatcher.setNearCallback(seek_contacts);
    world->dynamics.setGravity(to_bullet(*gravity));
    world->dynamics.setForceUpdateAllAabbs(false);
    world->dynamics.getDispatchInfo().m_useContinuous = false;
    btContactSolverInfo &solving = world->dynamics.getSolverInfo();
    solving.m_numIterations = SOLVER_ROUNDS;
    solving.m_warmstartingFactor = WARMTH;
    solving.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
    solving.m_splitImpulsePenetrationThreshold = 0; /* no overlap turns into speed */
    solving.m_restitutionVelocityThreshold = SLOWEST_BOUNCE;
    return world;
}

void sn_rigid_free(void *world) {
    delete static_cast<sn_rigid_world *>(world);
}

int sn_rigid_add_shape(sn_rigid_world *world, const sn_rigid_shape *shape) {
    Shape &added = *world->shapes.emplace_back(std::make_unique<Shape>());
    added.owner = shape->owner;
    added.place = to_bullet(shape->place);
    added.solid.reset(new_solid(*shape, added));
    added.solid->setUserPointer(&added);
    return int(world->shapes.size()) - 1;
}

int sn_rigid_add_body(sn_rigid_world *world, sn_rigid_kind kind, const int *shapes, int shape_count,
                      const sn_rigid_mass *mass, const sn_rigid_state *state) {
    Body &body = *world->bodies.emplace_back(std::make_unique<Body>());
    const Shape &first = *world->shapes[shapes[0]];
    bool is_free = kind == SN_RIGID_FREE, is_ground = first.solid->isInfinite();
    btMatrix3x3 tensor(to_bullet(mass->inertia[0]), to_bullet(mass->inertia[1]), to_bullet(mass->inertia[2]));
    body.start = is_ground ? first.place : btTransform(btMatrix3x3::getIdentity(), to_bullet(mass->centre));
    if (is_free) tensor.diagonalize(body.start.getBasis(), 1e-12, 50);
    body.compound = std::make_unique<btCompoundShape>(true, shape_count);
    for (int i = 0; i < shape_count; i++) {
        const Shape &shape = *world->shapes[shapes[i]];
        body.owners.push_back(shape.owner);
        if (!is_ground) body.compound->addChildShape(body.start.inverseTimes(shape.place), shape.solid.get());
    }
    body.rigid = std::make_unique<btRigidBody>(is_free ? mass->mass : 0, nullptr,
                                               is_ground ? first.solid.get() : body.compound.get(),
                                               btVector3(tensor[0][0], tensor[1][1], tensor[2][2]) * is_free);
    body.rigid->setUserPointer(&body);
    if (kind != SN_RIGID_FIXED) body.reach = body.compound->getAngularMotionDisc();
    if (kind == SN_RIGID_DRIVEN) body.rigid->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
    int index = int(world->bodies.size()) - 1, group = 1 << kind;
    sn_rigid_set_state(world, index, state, false);
    world->dynamics.addRigidBody(body.rigid.get(), group, is_free ? ~0 : ~group);
    return index;
}

int sn_rigid_add_joint(sn_rigid_world *world, const sn_rigid_joint *joint, int first, int second) {
    btTransform frames[2];
    btRigidBody *ends[2];
    btQuaternion turn = shortestArcQuat({0, 0, 1}, to_bullet(joint->axis));
    for (int end = 0; end < 2; end++) {
        int body = end ? second : first;
        frames[end] = btTransform(turn, to_bullet(joint->points[end]));
        if (body >= 0) frames[end] = world->bodies[body]->start.inverseTimes(frames[end]);
        ends[end] = body >= 0 ? world->bodies[body]->rigid.get() : &world->still;
    }
    Joint &added = *world->joints.emplace_back(std::make_unique<Joint>());
    if (joint->link == SN_RIGID_HINGE) {
        auto hinge = std::make_unique<btHingeConstraint>(*ends[0], *ends[1], frames[0], frames[1]);
        if (joint->low <= joint->high) hinge->setLimit(joint->low, joint->high, 0.9, 0.3, 0);
        added.constraint = std::move(hinge);
    } else if (joint->link == SN_RIGID_ROPE) {
        auto rope = std::make_unique<Rope>(*ends[0], *ends[1], frames[0].getOrigin(), frames[1].getOrigin());
        rope->length = joint->length;
        added.constraint = std::move(rope);
    } else {
        added.constraint =
            std::make_unique<btPoint2PointConstraint>(*ends[0], *ends[1], frames[0].getOrigin(), frames[1].getOrigin());
    }
    added.feedback.m_appliedForceBodyA.setZero();
    added.constraint->setJointFeedback(&added.feedback);
    added.constraint->setOverrideNumSolverIterations(5 * SOLVER_ROUNDS);
    world->dynamics.addConstraint(added.constraint.get());
    return int(world->joints.size()) - 1;
}

void sn_rigid_remove_body(sn_rigid_world *world, int body) {
    world->dynamics.removeRigidBody(world->bodies[body]->rigid.get());
    world->bodies[body].reset();
}

void sn_rigid_remove_joint(sn_rigid_world *world, int joint) {
    world->dynamics.removeConstraint(world->joints[joint]->constraint.get());
    world->joints[joint].reset();
}

void sn_rigid_get_state(const sn_rigid_world *world, int body, sn_rigid_state *out) {
    const btRigidBody &rigid = *world->bodies[body]->rigid;
    btTransform move = rigid.getWorldTransform() * world->bodies[body]->start.inverse();
    btQuaternion q = move.getRotation().normalized();
    *out = {{{q.x(), q.y(), q.z(), q.w()}, from_bullet(move.getOrigin())},
            from_bullet(rigid.getLinearVelocity() * rigid.isActive()),
            from_bullet(rigid.getAngularVelocity() * rigid.isActive()),
            !rigid.isActive()};
}

void sn_rigid_set_state(sn_rigid_world *world, int body, const sn_rigid_state *state, bool is_calm) {
    btRigidBody &rigid = *world->bodies[body]->rigid;
    rigid.setLinearVelocity(to_bullet(state->velocity));
    rigid.setAngularVelocity(to_bullet(state->spin));
    rigid.setCenterOfMassTransform(to_bullet(state->move) * world->bodies[body]->start);
    bool sleeps = state->is_asleep || rigid.isKinematicObject();
    rigid.forceActivationState(!is_calm ? ACTIVE_TAG : sleeps ? ISLAND_SLEEPING : WANTS_DEACTIVATION);
}

sn_rigid_contact *sn_rigid_find_contacts(sn_rigid_world *world, int *count) {
    world->dynamics.performDiscreteCollisionDetection();
    world->contacts.clear();
    world->points.clear();
    for (int i = 0; i < world->dispatcher.getNumManifolds(); i++) {
        btPersistentManifold &manifold = *world->dispatcher.getManifoldByIndexInternal(i);
        const btCollisionObject *a = manifold.getBody0(), *b = manifold.getBody1();
        manifold.refreshContactPoints(a->getWorldTransform(), b->getWorldTransform());
        for (int k = 0; k < manifold.getNumContacts(); k++) {
            btManifoldPoint &point = manifold.getContactPoint(k);
            const btVector3 &at = point.getPositionWorldOnB();
            world->contacts.push_back({{owner_of(a, point.m_index0), owner_of(b, point.m_index1)},
                                       from_bullet(at),
                                       (velocity_at(b, at) - velocity_at(a, at)).dot(point.m_normalWorldOnB),
                                       point.getDistance()});
            world->points.push_back(&point);
        }
    }
    *count = int(world->contacts.size());
    return world->contacts.data();
}

void sn_rigid_advance(sn_rigid_world *world, double seconds) {
    for (size_t i = 0; i < world->contacts.size(); i++) {
        const sn_rigid_contact &contact = world->contacts[i];
        /* Bullet takes what is left of a gap out of the bounce. */
        bool bounces = contact.bounce > 0 && contact.approach > btMax(SLOWEST_BOUNCE, contact.gap / seconds);
        world->points[i]->m_distance1 = bounces ? btMin(contact.gap, 0.0) : contact.gap;
        world->points[i]->m_combinedRestitution = bounces ? contact.bounce : 0;
        world->points[i]->m_combinedFriction = contact.friction;
    }
    for (int i = 0; i < world->dynamics.getNumConstraints(); i++)
        world->dynamics.getConstraint(i)->getJointFeedback()->m_appliedForceBodyA.setZero();
    world->dynamics.advance(seconds);
    for (const std::unique_ptr<Body> &body : world->bodies)
        if (body) body->age++;
    for (size_t i = 0; i < world->contacts.size(); i++) {
        const btManifoldPoint &point = *world->points[i];
        if (point.m_appliedImpulse <= 0) continue; /* the directions of friction may be unset */
        world->contacts[i].impulse = from_bullet(point.m_normalWorldOnB * point.m_appliedImpulse +
                                                 point.m_lateralFrictionDir1 * point.m_appliedImpulseLateral1 +
                                                 point.m_lateralFrictionDir2 * point.m_appliedImpulseLateral2);
    }
}

void sn_rigid_joint_force(const sn_rigid_world *world, int joint, sn_vec3 *out) {
    *out = from_bullet(world->joints[joint]->feedback.m_appliedForceBodyA);
}
